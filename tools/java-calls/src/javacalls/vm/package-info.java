/**
 * A model checker for Java bytecode. {@link javacalls.vm.Machine} takes one step of one thread on a state that holds
 * the heap and the stacks, where a value may be unknown. {@link javacalls.vm.Search} tries every schedule, and
 * {@link javacalls.vm.Walks} random ones. Nothing of the program runs on the real JVM.
 */
package javacalls.vm;
