package javacalls;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** A missing type fits every overload, and javac then just picks one. This tells where that may have happened. */
final class Overloads {
    private final Compilation compilation;
    private final Declarations declarations;

    Overloads(Compilation compilation, Declarations declarations) {
        this.compilation = compilation;
        this.declarations = declarations;
    }

    /** For a call. `receiver` is null if it is not known. */
    boolean mayHaveChosenWrongly(ExecutableElement chosen, TypeElement receiver,
                                 List<? extends ExpressionTree> arguments) {
        List<ExecutableElement> rivals = rivals(chosen, receiver).filter(rival -> accepts(rival, arguments)).toList();
        return involvesSource(chosen, rivals) &&
            (hasMissingParameter(chosen) || rivals.stream().anyMatch(Overloads::hasMissingParameter) ||
             arguments.stream().map(compilation::type).anyMatch(compilation::isPartlyKnown));
    }

    /** For a method reference. */
    boolean mayHaveChosenWrongly(ExecutableElement chosen, TypeElement receiver) {
        List<ExecutableElement> rivals = rivals(chosen, receiver).toList();
        return involvesSource(chosen, rivals) &&
            (hasMissingParameter(chosen) || rivals.stream().anyMatch(Overloads::hasMissingParameter));
    }

    private Stream<ExecutableElement> rivals(ExecutableElement chosen, TypeElement receiver) {
        TypeElement owner = (TypeElement)chosen.getEnclosingElement();
        Stream<ExecutableElement> namesakes =
            chosen.getKind() == ElementKind.CONSTRUCTOR
                ? ElementFilter.constructorsIn(compilation.members(owner)).stream()
                : compilation.ancestors(receiver == null ? owner : receiver)
                      .stream()
                      .flatMap(ancestor -> compilation.methods(ancestor, Compilation.name(chosen)).stream());
        return namesakes.filter(other -> other != chosen);
    }

    private boolean involvesSource(ExecutableElement chosen, List<ExecutableElement> rivals) {
        return !rivals.isEmpty() &&
            Stream.concat(Stream.of(chosen), rivals.stream())
                .anyMatch(method -> declarations.classes.containsKey(method.getEnclosingElement()));
    }

    private static boolean hasMissingParameter(ExecutableElement method) {
        return method.getParameters().stream().anyMatch(parameter -> Compilation.mentionsMissing(parameter.asType()));
    }

    private boolean accepts(ExecutableElement method, List<? extends ExpressionTree> arguments) {
        int count = method.getParameters().size();
        if (method.isVarArgs() ? arguments.size() < count - 1 : arguments.size() != count) {
            return false;
        }
        return IntStream.range(0, arguments.size()).allMatch(i -> {
            TypeMirror taken = method.getParameters().get(Math.min(i, count - 1)).asType();
            boolean isSpread = method.isVarArgs() && i >= count - 1;
            return fits(arguments.get(i), taken) ||
                (isSpread && taken instanceof ArrayType array && fits(arguments.get(i), array.getComponentType()));
        });
    }

    private boolean fits(ExpressionTree argument, TypeMirror taken) {
        TypeMirror given = compilation.type(argument);
        boolean isLambda = argument instanceof LambdaExpressionTree || argument instanceof MemberReferenceTree;
        if (isLambda || compilation.isPartlyKnown(given)) {
            return true;
        }
        // A type that is wholly known is no subtype of a missing one, but nor can javac be asked.
        return Compilation.mentionsMissing(taken) ||
            compilation.types.isAssignable(given, compilation.types.erasure(taken));
    }
}
