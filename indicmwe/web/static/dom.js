// Builds elements. A string is always text, and the page's policy lets no script turn one into markup.

export const settings = JSON.parse(document.getElementById("settings").textContent);
export const $ = (selector) => document.querySelector(selector);

const TOAST_MILLISECONDS = 6000;
const OTHER_HUE = 300;

export function element(name, properties = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(properties)) {
    if (key === "tag") made.style.setProperty("--h0", tagCard(value)?.hue ?? OTHER_HUE);
    else if (key === "class") made.className = [value].flat().filter(Boolean).join(" ");
    else if (key.startsWith("on")) made[key] = value;
    else if (value !== false) made.setAttribute(key, value);
  }
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return parent;
}

export const tagCard = (name) => settings.tags.find((tag) => tag.name === name);
export const shortTag = (name) => name.replace(/^MWE_/, "");
export const tagChip = (name) => element("span", { class: "chip", tag: name }, shortTag(name));
export const note = (...children) => element("p", { class: "note" }, ...children);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function native(...children) {
  return element("bdi", { lang: settings.language, dir: settings.direction }, ...children);
}

export function button(label, onclick, key = "") {
  return element("button", { type: "button", onclick }, label, key && [" ", element("kbd", {}, key)]);
}

let toastTimer;

export function toast(...children) {
  clearTimeout(toastTimer);
  fill($("#toast"), ...children).hidden = false;
  toastTimer = setTimeout(() => ($("#toast").hidden = true), TOAST_MILLISECONDS);
}

/** Stays until the returned element is removed. */
export function problem(...children) {
  return $("#problems").appendChild(element("div", { class: "row" }, ...children));
}
