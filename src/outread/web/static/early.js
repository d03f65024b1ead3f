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

  // The second click of a double click may land on the next page, and must not send its form.
  addEventListener("click", (event) => {
    if (event.detail === 2 && event.target.closest("form[method=post] button, .handset a")) event.preventDefault();
  });

  addEventListener("DOMContentLoaded", () => {
    const motion = document.getElementById("motion");
    motion.checked = !still;
    motion.addEventListener("change", () => {
      page.classList.toggle("still", !motion.checked);
      localStorage.setItem("outread.still", !motion.checked);
    });
  });
}
