// WebAssembly has two stacks. Python watches its own, which is in its memory. The
// browser keeps the calls themselves on a smaller one, and if that fills, Python is dead.
// So Python is told that its own is small, and every deep call is made to use some of it.
(pyodide, mostMemory, mostStack) => {
  const python = pyodide._module;

  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > mostMemory) throw new RangeError();
    return grow.call(this, pages);
  };

  // Fields of CPython's PyTypeObject: the offset, and the counts of arguments and results.
  const SLOTS = { tp_dealloc: [24, 1, 0], tp_repr: [44, 1, 1], tp_richcompare: [100, 3, 1] };

  // A module whose `f` takes 128 bytes of Python's stack while it calls the imported `f`.
  // In JavaScript, this would be too slow for something that frees every list.
  function charging(takes, gives) {
    const [I32, E, F, S] = [0x7f, ...new TextEncoder().encode("efs")];
    const sized = (...bytes) => [bytes.length, ...bytes];
    const numbers = (count) => sized(...Array(count).fill(I32));
    const move = (operator) => [0x23, 0, 0x41, 0x80, 1, operator, 0x24, 0]; // s = s ± 128
    const pass = Array.from({ length: takes }, (_, index) => [0x20, index]).flat();
    const sections = [
      [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      [1, sized(1, 0x60, ...numbers(takes), ...numbers(gives))], // the type of f
      [2, sized(2, 1, E, 1, F, 0, 0, 1, E, 1, S, 3, I32, 1)], // import e.f and e.s
      [3, sized(1, 0)], // define a function
      [7, sized(1, 1, F, 0, 1)], // export it as f
      [10, sized(1, ...sized(0, ...move(0x6b), ...pass, 0x10, 0, ...move(0x6a), 0x0b))],
    ];
    return new WebAssembly.Module(new Uint8Array(sections.flat(2)));
  }

  return {
    // Freeing, showing or comparing nested objects uses almost none of Python's stack.
    charge(type, slot) {
      const [offset, takes, gives] = SLOTS[slot];
      // C's pointer to a function is a place in this table, so all who share it are charged.
      const pointer = python.HEAPU32[(type + offset) / 4];
      const e = { f: python.wasmTable.get(pointer), s: python.___stack_pointer };
      const { f } = new WebAssembly.Instance(charging(takes, gives), { e }).exports;
      python.wasmTable.set(pointer, f);
    },

    protectStack() {
      const bottom = python._emscripten_stack_get_base() - mostStack;
      const thread = python._PyThreadState_Get();
      python._PyUnstable_ThreadState_SetStackProtection(thread, bottom, mostStack);
    },
  };
};
