/**
 * Returns a function that adds a lazy field to an object: its value is computed at each read until one is
 * assigned. Use it for objects that are created often. V8 allocates a getter written in an object literal in
 * its old generation, which keeps all that the getter can reach alive until the next full collection.
 */
export function lazyField<Name extends string>(name: Name) {
  const source = Symbol(name);
  const field: PropertyDescriptor & ThisType<Record<symbol, () => unknown>> = {
    enumerable: true,
    configurable: true,
    get() {
      return this[source]?.();
    },
    set(value) {
      Object.defineProperty(this, name, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  };
  return <Target extends object, Value>(target: Target, value: () => Value) => {
    Object.defineProperty(target, source, { value, configurable: true });
    return Object.defineProperty(target, name, field) as Target & Record<Name, Value>;
  };
}
