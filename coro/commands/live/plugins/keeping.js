// Save every change soon, and never over another tab's work.
import { isNotebook, onEachDocument, openNotebooks } from "../page.js";
import { inTurn, saveSoon } from "../saving.js";
import { say } from "../words.js";
import { find, firstFree, notify, otherName, storedNotebook, withoutWidgets, workIn } from "./storage.js";

// Its events are "kept" and "refused", after each attempt to write a notebook.
export const writes = new EventTarget();

const timeOf = (file) => file?.last_modified;

const lastStored = new WeakMap(); // by context: its work when it was loaded or saved

// A notebook is marked as changed even by the start of its kernel.
const workOf = ({ model }) =>
  model.cells ? workIn(withoutWidgets(model.toJSON())) : model.toString();
export const isEdited = (context) =>
  context.model.dirty && workOf(context) !== lastStored.get(context);

// Show the stored version of a notebook that has changed elsewhere, and not here.
export const catchUp = (contents, context) =>
  inTurn(context, async () => {
    const file = await find(contents, context.path);
    if (!file || context.isDisposed) return;
    if (timeOf(file) === timeOf(context.contentsModel) || isEdited(context)) return;
    await context.revert();
    context.model.dirty = false;
  });

export default function (app) {
  const { contents, serverSettings } = app.serviceManager;
  const open = openNotebooks(app);
  const tabs = new BroadcastChannel(`coro ${serverSettings.baseUrl}`);
  const write = contents.save.bind(contents);

  // JupyterLab asks which of two versions to drop, but the answer may be hasty.
  async function keepAside(path, content) {
    const aside = await firstFree(contents, (number) => otherName(path, "other tab", number));
    await write(aside, { type: "notebook", format: "json", content });
    return aside;
  }

  async function writeNotebook(path, options) {
    const content = withoutWidgets(options.content);
    const file = await find(contents, path);
    const context = open().find((each) => each.path === path);
    if (file && context && timeOf(file) !== timeOf(context.contentsModel)) {
      const theirs = await storedNotebook(contents, path).catch(() => null);
      if (theirs) {
        const aside = await keepAside(path, theirs);
        notify(app, say('The other tab\'s version is kept as "{aside}".', { aside }));
      }
    }
    const saved = await write(path, { ...options, content });
    if (context) lastStored.set(context, workIn(content));
    writes.dispatchEvent(new Event("kept"));
    tabs.postMessage(path);
    return saved;
  }

  contents.save = async (path, options) => {
    if (!Array.isArray(options?.content?.cells)) return write(path, options);
    try {
      return await writeNotebook(path, options);
    } catch (cause) {
      writes.dispatchEvent(new Event("refused"));
      const refused = say(
        "This browser would not keep your work. Its storage may be full, or turned " +
          'off. Click "Download my work" before you close this page. ({cause})',
        { cause: cause.message || cause.name },
      );
      throw new Error(refused, { cause });
    }
  };

  function guard(context) {
    lastStored.set(context, workOf(context));
    const saveInTurn = context.save.bind(context);
    context.save = async () => {
      await catchUp(contents, context);
      const isThere = await find(contents, context.path);
      // A tab with nothing new must not clash with one that saves at this moment. And a
      // stored copy of a lesson that was only opened would hide a newer one.
      if (isThere && workOf(context) === lastStored.get(context)) context.model.dirty = false;
      else await saveInTurn();
    };
    async function keepOurs(notebook) {
      const aside = await keepAside(context.path, withoutWidgets(notebook));
      notify(app, say('This tab\'s version is kept as "{aside}".', { aside }));
    }
    const revert = context.revert.bind(context);
    context.revert = async () => {
      const clash = timeOf(await find(contents, context.path)) !== timeOf(context.contentsModel);
      const { model } = context;
      const before = workOf(context);
      if (clash && isEdited(context)) await keepOurs(model.toJSON());
      // The learner may type while the stored version is being read.
      let typed = null;
      model.fromJSON = (stored) => {
        if (workOf(context) !== before) typed = model.toJSON();
        Object.getPrototypeOf(model).fromJSON.call(model, stored);
      };
      await revert().finally(() => delete model.fromJSON);
      lastStored.set(context, workOf(context));
      if (typed) await keepOurs(typed);
    };
  }

  onEachDocument(app, (context) => {
    if (isNotebook(context)) guard(context);
    context.model.contentChanged.connect(() => saveSoon(app, context));
    if (context.model.dirty) saveSoon(app, context);
  });

  const follow = () => open().forEach((context) => catchUp(contents, context));
  window.addEventListener("focus", follow);
  tabs.onmessage = () => document.hasFocus() && follow();
}
