package javacalls;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.tools.SimpleJavaFileObject;

/**
 * What the caller asks for: three lists of UTF-8 strings. Each list and each string follows its length, in four bytes
 * with the highest first. Files come as their texts, and are known by their numbers.
 */
final class Request {
    final List<String> classPath;
    /** The classes whose members are to be listed, with those of their subclasses. A "*" is every source class. */
    final List<String> wanted;
    final List<Source> sources = new ArrayList<>();

    Request(DataInputStream in) throws IOException {
        classPath = readStrings(in);
        wanted = readStrings(in);
        for (String text : readStrings(in)) {
            sources.add(new Source(sources.size(), text.startsWith("\uFEFF") ? text.substring(1) : text));
        }
    }

    private static List<String> readStrings(DataInputStream in) throws IOException {
        List<String> strings = new ArrayList<>();
        for (int left = in.readInt(); left > 0; --left) {
            strings.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
        }
        return strings;
    }

    static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(int number, String text) {
            super(URI.create("source:/" + number), Kind.SOURCE);
            this.text = text;
        }

        /** Goes by the URI, since javac hands back its own wrappers. */
        static int numberOf(URI uri) {
            return Integer.parseInt(uri.getPath().substring(1));
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.equals("module-info") && !simpleName.equals("package-info");
        }
    }
}
