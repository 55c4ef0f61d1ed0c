package javacalls.jdk;

/**
 * Names the JDK's methods, as `java/lang/Object.wait`, for which a static method with the same parameters stands in.
 */
@interface Replaces {
    String[] value();
}
