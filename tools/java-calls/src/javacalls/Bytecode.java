package javacalls;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** Compiles the sources in memory. Files that need a missing library are left out, with those that need them. */
final class Bytecode extends ForwardingJavaFileManager<JavaFileManager> {
    private static final List<String> OPTIONS =
        List.of("-proc:none", "-nowarn", "-Xlint:none", "-g", "-Xmaxerrs", "1000000000", "-XDstringConcat=inline");
    private static final Pattern MAIN = Pattern.compile("\\bvoid\\s+main\\s*\\(");
    private static final int MOST_ERRORS = 100;

    private final Map<String, Subject.ClassFile> classes = new HashMap<>();

    private Bytecode(JavaFileManager files) {
        super(files);
    }

    /** Throws a {@link Refusal} with javac's errors, unless a missing library explains them and some code is left. */
    static Subject compile(JavaCompiler compiler, JavaFileManager files, Request request) {
        List<Request.Source> sources = new ArrayList<>(request.sources);
        Map<Integer, Diagnostic<? extends JavaFileObject>> leftOut = new TreeMap<>();
        while (true) {
            Bytecode output = new Bytecode(files);
            List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
            compiler.getTask(null, output, errors::add, OPTIONS, null, sources).call();
            errors.removeIf(error -> error.getKind() != Diagnostic.Kind.ERROR);
            if (errors.isEmpty()) {
                boolean lacksProgram = leftOut.keySet().stream().map(request.sources::get).anyMatch(Bytecode::hasMain);
                if (lacksProgram && sources.stream().noneMatch(Bytecode::hasMain)) {
                    throw new Refusal(List.copyOf(leftOut.values()));
                }
                return new Subject(output.classes, request.classPath,
                                   leftOut.values().stream().map(Bytecode::describe).toList(), lacksProgram);
            }
            List<String> gone =
                leftOut.keySet().stream().map(file -> request.sources.get(file).name.replace(".java", "")).toList();
            int before = sources.size();
            for (Diagnostic<? extends JavaFileObject> error : errors) {
                if (error.getSource() != null && isForLackOf(error, gone)) {
                    leftOut.putIfAbsent(Request.Source.numberOf(error.getSource().toUri()), error);
                }
            }
            sources.removeIf(source -> leftOut.containsKey(source.number));
            if (sources.size() == before || sources.isEmpty()) {
                throw new Refusal(sources.isEmpty() && !gone.isEmpty()
                                      ? List.copyOf(leftOut.values())
                                      : errors.subList(0, Math.min(errors.size(), MOST_ERRORS)));
            }
        }
    }

    /** Whether an import names a package that is nowhere, or the error is about one of these classes. */
    private static boolean isForLackOf(Diagnostic<? extends JavaFileObject> error, List<String> gone) {
        String message = error.getMessage(Locale.ROOT);
        if (error.getCode().equals("compiler.err.doesnt.exist")) {
            return message.matches("package \\p{Ll}.*") && (message.contains(".") || !gone.isEmpty()) ||
                gone.stream().anyMatch(name -> message.startsWith("package " + name + " "));
        }
        return error.getCode().startsWith("compiler.err.cant.resolve") &&
            gone.stream().anyMatch(
                name -> Pattern.compile("symbol: +\\w+ " + Pattern.quote(name) + "\\b").matcher(message).find());
    }

    private static boolean hasMain(Request.Source source) {
        return MAIN.matcher(source.text).find();
    }

    private static Json describe(Diagnostic<? extends JavaFileObject> error) {
        return new Json()
            .put("at", Request.Source.placeOf(error))
            .put("text", error.getMessage(Locale.ROOT).replaceAll("\\s*\n\\s*", ", ").replaceAll(" +", " "));
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind,
                                               FileObject source) {
        return new SimpleJavaFileObject(source.toUri(), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(name.replace('.', '/'),
                                    new Subject.ClassFile(Request.Source.numberOf(source.toUri()), toByteArray()));
                    }
                };
            }
        };
    }
}
