package javacalls.vm;

/** An object, an array or the static fields of a class. States share it until one of them changes it. */
final class HeapObject implements Cloneable {
    /** What stays the same in all copies of an object. `serial` counts the objects that were made before it. */
    record Birth(Type type, Site site, int serial) {
    }

    final Birth birth;
    final Type type;
    /** Null for an array that is too long to be kept. A string or a number has its value in the first. */
    Object[] slots;
    int length;
    /** The thread that holds its monitor or, for static fields, that is initialising the class. */
    Ref owner;
    int holds;
    /** Whether another thread may have a reference to it. */
    boolean isShared;
    /** The locks that were held at every access to its guarded fields so far. Null before the first. */
    Memory.Guard[] guards;
    /** Which object of the program it is, in all runs. Null unless a {@link Recorder} needs to know. */
    Recorder.Part part;
    /** Tells the one state that may change it in place. */
    Object version;

    HeapObject(Birth birth, Object[] slots) {
        this.birth = birth;
        this.slots = slots;
        type = birth.type();
    }

    Object get(String field) {
        return slots[type.field(field).slot];
    }

    HeapObject copy(Object newVersion) {
        try {
            HeapObject copy = (HeapObject)clone();
            copy.slots = slots == null ? null : slots.clone();
            copy.version = newVersion;
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
