// Puts each cell's tags on its element, where a stepper finds them, as it does on the site.
import { onEachNotebook } from "./page.js";

export default function (app) {
  onEachNotebook(app, ({ content }) => {
    function mark() {
      for (const { node, model } of content.widgets) {
        const tags = (model.getMetadata("tags") ?? []).join(" ");
        if (node.dataset.coroTags !== tags) node.dataset.coroTags = tags;
      }
    }
    content.modelContentChanged.connect(mark);
    mark();
  });
}
