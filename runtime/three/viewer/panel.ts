// What the page says. Names and errors come from files, so they are only ever set as text.
import type { Grass } from "../src/index.js";

const MOST_ERRORS = 5;

const layers = document.querySelector("#layers") as HTMLTableElement;
const details = document.querySelector("details") as HTMLElement;
const status = document.querySelector("#status") as HTMLElement;
const errors = document.querySelector("#errors") as HTMLElement;

export function showStatus(text: string): void {
  if (status.textContent !== text) status.textContent = text;
}

export function showLayers(grass: Grass): void {
  details.hidden = false;
  layers.replaceChildren();
  for (const { name, bladeCount } of grass.tiles.flatMap((tile) => tile.layers)) {
    const row = layers.insertRow();
    row.insertCell().textContent = name;
    row.insertCell().textContent = bladeCount > 0 ? bladeCount.toLocaleString("en") : "";
  }
}

export function showError(error: unknown): void {
  if (errors.childElementCount >= MOST_ERRORS) return;
  errors.appendChild(document.createElement("p")).textContent = error instanceof Error ? error.message : String(error);
}

export function clearErrors(): void {
  errors.replaceChildren();
}
