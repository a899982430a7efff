/**
 * Gives a function that adds a field to an object, whose value is asked for at each read until one is assigned.
 * It is for objects that are made often. V8 puts a getter that is written in a literal among its long-lived
 * objects, and then keeps all that the getter can reach until its next full collection.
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
