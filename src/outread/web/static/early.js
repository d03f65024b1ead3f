// Runs before the first paint, so that the plain forms never flash and motion stays as it was set.
{
  const page = document.documentElement;
  page.classList.add("js");

  let still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  try {
    still = JSON.parse(localStorage.getItem("outread.still")) ?? still;
  } catch {
    // Storage is blocked: the system's setting stands.
  }
  page.classList.toggle("still", still);

  addEventListener("DOMContentLoaded", () => {
    const motion = document.getElementById("motion");
    motion.checked = !still;
    motion.addEventListener("change", () => {
      page.classList.toggle("still", !motion.checked);
      localStorage.setItem("outread.still", !motion.checked);
    });
  });
}
