package javacalls;

import java.util.ArrayList;
import java.util.List;

/** A JSON object whose values are strings, numbers, lists and objects. A list may still grow after it is put. */
public class Json {
    private final List<Object> keysAndValues = new ArrayList<>();

    public final Json put(String key, Object value) {
        keysAndValues.add(key);
        keysAndValues.add(value);
        return this;
    }

    /** A flag that is not set is left out. */
    public final Json flag(String key, boolean isSet) {
        return isSet ? put(key, true) : this;
    }

    @Override
    public final String toString() {
        StringBuilder out = new StringBuilder();
        write(this, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof Json object) {
            out.append('{');
            for (int i = 0; i < object.keysAndValues.size(); i += 2) {
                out.append(i == 0 ? "\"" : ",\"").append(object.keysAndValues.get(i)).append("\":");
                write(object.keysAndValues.get(i + 1), out);
            }
            out.append('}');
        } else if (value instanceof Iterable<?> items) {
            String separator = "";
            out.append('[');
            for (Object item : items) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof CharSequence text) {
            quote(text.toString(), out);
        } else {
            out.append(value);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (char c : text.toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                out.append(String.format("\\u%04x", (int)c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
