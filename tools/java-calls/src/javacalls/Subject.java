package javacalls;

import java.util.List;
import java.util.Map;

/**
 * The compiled code under test.
 *
 * @param classes by their internal names
 * @param leftOut the first error of each file that needs a missing library
 * @param lacksProgram whether such a file may have a `main`
 */
public record Subject(Map<String, ClassFile> classes, List<String> classPath, List<Json> leftOut,
                      boolean lacksProgram) {
    /** `file` is the number of its source. */
    public record ClassFile(int file, byte[] bytes) {
    }

    /** What is done with it. It needs ASM, and so is not in every build. */
    public interface Task {
        Json run(Subject subject, List<String> arguments);
    }
}
