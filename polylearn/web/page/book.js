// What the build wrote about the book and this page (see polylearn/book/live.py).
export const book = JSON.parse(document.getElementById("polylearn-page").textContent);
export const folder = new URL(".", document.currentScript.src);
export const root = new URL("../..", folder);
export const domOf = ({ id }) => document.getElementById(`cell-${id}`);
