// As it runs, Python keeps reading one number: that of a signal, or 0. It is meant to be
// in memory that the page can write, but a static host cannot allow such memory. So the
// number is worked out each time that it is read.
//
// A busy worker gets no messages either. But it can ask whether a blob's address still
// works, and the page can revoke that address. browser-kernel.js is the page's half.
(pyodide, SIGINT, SIGALRM) => {
  const POLL = 200; // milliseconds, like all times here
  const page = new BroadcastChannel("coro-kernel");
  // Memory that is shared with nobody is still something to wait on, using no processor.
  const bed = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  let [alarmAt, alarmEvery, pollAt] = [Infinity, 0, Infinity];
  let client, address;

  function listen(session) {
    if (address) URL.revokeObjectURL(address);
    [client, address] = [session, URL.createObjectURL(new Blob())];
    pollAt = performance.now() + POLL;
    page.postMessage({ client, address });
    // JupyterLite sets its own, which only logs, after this script has run.
    pyodide._api.on_fatal = () => isEnding() || page.postMessage({ client, died: true });
  }

  // After a restart, Chromium lets the old worker run on for a moment, but fails all its
  // requests. Python crashes over that, which is no reason to restart the new kernel.
  const isEnding = () => isRevoked(URL.createObjectURL(new Blob()));

  function isRevoked(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    try {
      request.send();
      return false;
    } catch (error) {
      return error.name === "NetworkError";
    }
  }

  function pending() {
    const now = performance.now();
    if (now >= pollAt) {
      if (isRevoked(address)) {
        listen(client);
        return SIGINT;
      }
      pollAt = performance.now() + POLL;
    }
    if (now < alarmAt) return 0;
    alarmAt = now + (alarmEvery || Infinity);
    return SIGALRM;
  }

  pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get: pending, set() {} }));

  return {
    listen,

    setAlarm(seconds, interval) {
      const now = performance.now();
      const left = alarmAt === Infinity ? 0 : Math.max(alarmAt - now, 1);
      const before = [left / 1000, alarmEvery / 1000];
      [alarmAt, alarmEvery] = [now + (seconds * 1000 || Infinity), interval * 1000];
      return before;
    },

    // Give the signal that has come, however lately the page was last asked.
    look() {
      pollAt = 0;
      return pending();
    },

    // Wait for at most `seconds`, and give the signal that has come.
    nap(seconds) {
      const untilDue = Math.min(alarmAt, pollAt) - performance.now();
      Atomics.wait(bed, 0, 0, Math.min(seconds * 1000, untilDue));
      return pending();
    },
  };
};
