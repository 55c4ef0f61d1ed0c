package javacalls.vm;

/** An object that is the same in every state: a string literal, a cached box, a class, or one such as System.out. */
record Constant(Type type, Object value) {
}
