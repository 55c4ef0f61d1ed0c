package javacalls;

import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** The input is at fault. The helper then answers with nothing but these errors. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient List<Json> errors;

    public Refusal(String message) {
        errors = List.of(new Json().put("message", message));
    }

    Refusal(List<? extends Diagnostic<? extends JavaFileObject>> diagnostics) {
        errors = diagnostics.stream().map(Refusal::describe).toList();
    }

    private static Json describe(Diagnostic<? extends JavaFileObject> diagnostic) {
        Json error = new Json().put(
            "message", diagnostic.getMessage(Locale.ROOT).replaceAll("\\s*\\n\\s*", "; ").replaceAll(" +", " "));
        boolean isInSource =
            diagnostic.getSource() != null && diagnostic.getSource().toUri().getScheme().equals("source");
        return isInSource ? error.put("at", Request.Source.placeOf(diagnostic)) : error;
    }
}
