package javacalls;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/**
 * What the caller asks for: five lists of UTF-8 strings. Each list and each string follows its length, in four bytes
 * with the highest first. Files come as their names and their texts, and are known by their numbers.
 */
final class Request {
    /** "calls" or "threads". */
    final String task;
    final List<String> arguments;
    final List<String> classPath;
    final List<Source> sources = new ArrayList<>();

    Request(DataInputStream in) throws IOException {
        task = readStrings(in).get(0);
        arguments = readStrings(in);
        classPath = readStrings(in);
        List<String> names = readStrings(in);
        for (String text : readStrings(in)) {
            sources.add(new Source(sources.size(), names.get(sources.size()),
                                   text.startsWith("\uFEFF") ? text.substring(1) : text));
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
        final int number;
        final String name;
        final String text;

        /** The class of a compact source file is named after the file. */
        Source(int number, String name, String text) {
            super(URI.create("source:/" + number + "/" + name.replaceAll("[^\\p{L}\\p{N}_$.]", "_")), Kind.SOURCE);
            this.number = number;
            this.name = name;
            this.text = text;
        }

        /** Goes by the URI, since javac hands back its own wrappers. */
        static int numberOf(URI uri) {
            return Integer.parseInt(uri.getPath().split("/")[1]);
        }

        /** File, line and column. Unlike in javac's own columns, a tab counts as one. */
        static List<Number> placeOf(Diagnostic<? extends JavaFileObject> diagnostic) {
            try {
                String text = diagnostic.getSource().getCharContent(true).toString();
                int offset = (int)Math.max(diagnostic.getPosition(), 0);
                int lineEnd = Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1));
                return List.of(numberOf(diagnostic.getSource().toUri()), Math.max(diagnostic.getLineNumber(), 1),
                               offset - lineEnd);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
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
