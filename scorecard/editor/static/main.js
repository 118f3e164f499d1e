import { characteristicScreen } from "./characteristic.js";
import { h, patch } from "./dom.js";
import { store, watch } from "./store.js";

document.addEventListener("redraw", () => {
  const app = document.getElementById("app");
  if (app && store.state) patch(app, h("div", null, h("main", { id: "work" }, characteristicScreen(store.state))));
});
watch();
