package javacalls;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.BufferedInputStream;
import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.ZipFile;
import javax.tools.Diagnostic;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Reads a {@link Request} from standard input, has javac analyse its sources, and describes them on standard output.
 * For the task "calls", each line but the last is a method's number, a blank and its {@link Graph}, and the last holds
 * the {@link Symbols}. Its arguments are the classes whose members are to be listed, and a "*" is every source class.
 * For the task "threads", the answer is one object, from `javacalls.vm.Command`. A whole answer ends with {@link #END}.
 */
public final class Main {
    private static final int NO_COMPILER = 3;
    private static final String END = "\nend";
    private static final long STACK_BYTES = Long.getLong("stackMegabytes", 512) << 20;
    /** No annotation processor runs, errors do not stop the analysis, and it ends once names are resolved. */
    private static final List<String> OPTIONS =
        List.of("-proc:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "1000000000", "-XDshould-stop.ifError=ATTR",
                "-XDshould-stop.ifNoError=ATTR");

    private final JavaCompiler compiler;
    private final List<Json> faults = new ArrayList<>();
    private final Set<Integer> faultyFiles = new HashSet<>();
    private final List<Diagnostic<? extends JavaFileObject>> unreadableClasses = new ArrayList<>();
    private boolean parsing = true;

    private Main(JavaCompiler compiler) {
        this.compiler = compiler;
    }

    public static void main(String[] arguments) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            System.exit(NO_COMPILER);
        }
        Thread worker = new Thread(null, new Main(compiler)::run, "analysis", STACK_BYTES);
        worker.setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        worker.start();
    }

    private void run() {
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, null)) {
            Request request = new Request(new DataInputStream(new BufferedInputStream(System.in)));
            PrintWriter out =
                new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)));
            try {
                request.classPath.forEach(Main::requireReadable);
                files.setLocation(StandardLocation.CLASS_PATH, request.classPath.stream().map(File::new).toList());
                files.setLocation(StandardLocation.SOURCE_PATH, List.of());
                out.print(request.task.equals("calls")
                              ? analyse(request, files, out).put("faults", faults)
                              : threadsTask().run(Bytecode.compile(compiler, files, request), request.arguments));
            } catch (Refusal refusal) {
                out.print(new Json().put("errors", refusal.errors));
            }
            out.print(END);
            out.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Subject.Task threadsTask() {
        try {
            return (Subject.Task)Class.forName("javacalls.vm.Command").getConstructor().newInstance();
        } catch (ReflectiveOperationException absent) {
            throw new Refusal(
                "to follow Java's threads, partialmodel must be built with the library ASM (on Debian: apt "
                + "install libasm-java); then run CMake, build and install again");
        }
    }

    private static void requireReadable(String entry) {
        try {
            if (new File(entry).isFile()) {
                new ZipFile(entry).close();
            }
        } catch (IOException failure) {
            throw new Refusal(entry + ", on the class path, cannot be read as a jar: " + failure.getMessage());
        }
    }

    private Json analyse(Request request, StandardJavaFileManager files, PrintWriter out) throws IOException {
        if (request.sources.isEmpty()) {
            return new Json();
        }
        JavacTask task = (JavacTask)compiler.getTask(null, files, this::record, OPTIONS, null, request.sources);
        Iterable<? extends CompilationUnitTree> units = task.parse();
        // What javac makes of a file after a syntax error cannot be trusted, so start again without those files.
        if (request.sources.removeIf(source -> faultyFiles.contains(Request.Source.numberOf(source.toUri())))) {
            return analyse(request, files, out);
        }
        parsing = false;
        task.analyze();
        if (!unreadableClasses.isEmpty()) {
            throw new Refusal(unreadableClasses);
        }

        Compilation compilation = new Compilation(task);
        Declarations declarations = new Declarations(compilation);
        for (CompilationUnitTree unit : units) {
            declarations.scan(unit, null);
        }
        Symbols symbols = new Symbols(compilation, declarations);
        new Bodies(compilation, declarations, symbols, out).writeAll();
        return symbols.describe(request.arguments);
    }

    /** Of the errors after parsing, only a repeated class hides code. The others come from missing libraries. */
    private void record(Diagnostic<? extends JavaFileObject> diagnostic) {
        // Such a class is there, so it must not pass for a missing one.
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR &&
            diagnostic.getMessage(Locale.ROOT).contains("bad class file")) {
            unreadableClasses.add(diagnostic);
        }
        boolean hidesCode = parsing || diagnostic.getCode().equals("compiler.err.duplicate.class");
        if (diagnostic.getKind() != Diagnostic.Kind.ERROR || !hidesCode || diagnostic.getSource() == null) {
            return;
        }
        int file = Request.Source.numberOf(diagnostic.getSource().toUri());
        if (faultyFiles.add(file)) {
            faults.add(new Json()
                           .put("at", Request.Source.placeOf(diagnostic))
                           .put("message", diagnostic.getMessage(Locale.ROOT).lines().findFirst().orElse(""))
                           .flag("syntax", parsing));
        }
    }
}
