package javacalls.jdk;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

@SuppressWarnings("serial")
public class ConcurrentHashMap<K, V> extends HashMap<K, V> implements ConcurrentMap<K, V> {
    public ConcurrentHashMap() {
    }

    public ConcurrentHashMap(int capacity) {
    }

    public ConcurrentHashMap(Map<? extends K, ? extends V> entries) {
        super(entries);
    }

    public static <K> Set<K> newKeySet() {
        return new CopyOnWriteArraySet<>();
    }

    private V indivisibly(Supplier<V> update) {
        Vm.indivisible(1);
        try {
            return update.get();
        } finally {
            Vm.indivisible(-1);
        }
    }

    @Override
    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        return indivisibly(() -> super.computeIfAbsent(key, function));
    }

    @Override
    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return indivisibly(() -> super.computeIfPresent(key, function));
    }

    @Override
    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return indivisibly(() -> super.compute(key, function));
    }

    @Override
    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        return indivisibly(() -> super.merge(key, value, function));
    }
}
