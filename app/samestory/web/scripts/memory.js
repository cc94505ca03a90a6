// A browser may block storage or have it full. The page then only forgets sooner.

function memory(store) {
  return {
    get(name) {
      try {
        return JSON.parse(store().getItem(`samestory-${name}`));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        store().setItem(`samestory-${name}`, JSON.stringify(value));
      } catch {
        // as above
      }
    },
  };
}

export const tabMemory = memory(() => sessionStorage);
export const browserMemory = memory(() => localStorage);
