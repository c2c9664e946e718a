// What outlasts a reload. Where the browser forbids storage, it lasts as long as the page.
const fallback = new Map();

export function recall(key) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(`queens ${key}`));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(`queens ${key}`, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}
