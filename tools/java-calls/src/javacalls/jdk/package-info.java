/**
 * Stand-ins for the JDK's threads, locks and concurrent collections. They are never run on the real JVM: the checker
 * reads their bytecode in place of the classes of the same name. Their code is indivisible, except where it calls
 * {@link javacalls.jdk.Vm#point} or the program. Time is not modelled, so an operation with a timeout is one that tries
 * once. A method that they lack leaves the answer unproved.
 */
package javacalls.jdk;
