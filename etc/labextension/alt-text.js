// Gives the pictures among a cell's outputs their words. JupyterLab draws a PNG with no
// `alt`, though IPython and nbconvert keep one in the output's metadata.

const PNG = "image/png";
const RANK = 90; // JupyterLab's own, so that HTML still comes first

export default function (app) {
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew({ content: { rendermime } }) {
      const usual = rendermime.getFactory(PNG);

      function createRenderer(options) {
        const renderer = usual.createRenderer(options);
        const draw = renderer.render.bind(renderer);
        renderer.render = async (model) => {
          await draw(model);
          const alt = model.metadata[PNG]?.alt ?? model.data["text/plain"];
          if (alt) renderer.node.querySelector("img").alt = alt;
        };
        return renderer;
      }

      rendermime.addFactory({ safe: true, mimeTypes: [PNG], createRenderer }, RANK);
    },
  });
}
