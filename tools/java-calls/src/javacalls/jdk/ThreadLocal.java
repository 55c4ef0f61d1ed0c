package javacalls.jdk;

import java.util.Arrays;
import java.util.function.Supplier;

public class ThreadLocal<T> {
    private Supplier<? extends T> supplier;

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        ThreadLocal<S> local = new ThreadLocal<>();
        local.supplier = supplier;
        return local;
    }

    protected T initialValue() {
        return supplier == null ? null : supplier.get();
    }

    @SuppressWarnings("unchecked")
    public T get() {
        int index = indexOf(this);
        if (index < 0) {
            store(initialValue());
            index = indexOf(this);
        }
        return (T)Vm.currentThread().locals[index + 1];
    }

    public void set(T value) {
        store(value);
    }

    public void remove() {
        int index = indexOf(this);
        if (index >= 0) {
            Arrays.fill(Vm.currentThread().locals, index, index + 2, null);
        }
    }

    private void store(T value) {
        Thread self = Vm.currentThread();
        int index = indexOf(this) >= 0 ? indexOf(this) : indexOf(null);
        if (index < 0) {
            index = self.locals == null ? 0 : self.locals.length;
            self.locals = self.locals == null ? new Object[2] : Arrays.copyOf(self.locals, index + 2);
        }
        self.locals[index] = this;
        self.locals[index + 1] = value;
    }

    private static int indexOf(Object key) {
        Object[] locals = Vm.currentThread().locals;
        for (int index = 0; locals != null && index < locals.length; index += 2) {
            if (locals[index] == key) {
                return index;
            }
        }
        return -1;
    }
}
