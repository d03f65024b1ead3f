// What this browser keeps between visits. Where storage is blocked or full, it keeps nothing.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`outread.${name}`)) ?? {};
  } catch {
    return {};
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(`outread.${name}`, JSON.stringify(value));
  } catch {
    // The page goes on with what it has in memory.
  }
}
