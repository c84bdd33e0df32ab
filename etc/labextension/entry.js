// JupyterLab loads an extension as a webpack container. This is the whole of one, so
// that the plugins can be plain modules with no build step. Each is a file beside this
// one, whose default export is called with the application.
{
  const PLUGINS = [
    "slide-look",
    "slide-keys",
    "picks",
    "practice",
    "saving",
    "catch-up",
    "home",
    "home-place",
    "alt-text",
    "reach",
    "tags",
    "paper",
  ];
  // The browser edition adds plugins of its own, in a folder.
  const settings = JSON.parse(document.getElementById("jupyter-config-data").text);
  const { coroPlugins = [], coroWords } = settings;
  PLUGINS.push(...coroPlugins.map((name) => `plugins/${name}`));
  const here = document.currentScript.src;

  const plugin = async (name) => ({
    id: `coro-course:${name}`,
    autoStart: true,
    activate: (await import(new URL(`${name}.js`, here))).default,
  });

  (window._JUPYTERLAB ??= {})["coro-course"] = {
    init() {},
    async get() {
      if (coroWords) Object.assign((await import(new URL("words.js", here))).WORDS, coroWords);
      const plugins = await Promise.all(PLUGINS.map(plugin));
      return () => ({ __esModule: true, default: plugins });
    },
  };
}
