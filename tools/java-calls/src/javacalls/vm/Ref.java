package javacalls.vm;

/**
 * A reference into a state's heap. The other values are null, a {@link Constant}, an {@link Unknown}, and a boxed int,
 * long, float or double, which stands for the primitive. A long or a double is followed by a null on a stack.
 */
record Ref(int index) {
}
