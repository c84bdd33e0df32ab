// Gives slides their styles, and makes them grow and shrink with the window.
import { addStyleSheet } from "./page.js";

// Every slide is made to fit this screen. The margins are JupyterLab's, and do not grow.
const [WIDTH, HEIGHT] = [1280, 720];
const [SIDES, ENDS] = [110, 40];
// Below this a slide scrolls, so that the browser's zoom can still make type larger.
const SMALLEST = 0.7;

function rescale() {
  const across = (innerWidth - SIDES) / (WIDTH - SIDES);
  const down = (innerHeight - ENDS) / (HEIGHT - ENDS);
  const room = Math.min(across, down, innerWidth / WIDTH, innerHeight / HEIGHT);
  document.body.style.setProperty("--coro-scale", Math.max(room, SMALLEST));
}

export default function () {
  addStyleSheet("slide-look.css");
  rescale();
  addEventListener("resize", rescale);
}
