package javacalls;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;

/** Lists the methods, declared or inherited, of the classes that the request wants, with their types spelled out. */
final class Members {
    private static final Pattern PREFIX = Pattern.compile("^[cu](?=\\p{Lu})");
    private static final Pattern QUALIFIERS = Pattern.compile("([\\p{L}\\p{N}_$]+\\.)+(?!\\.)|\\s");

    private final Compilation compilation;
    private final Declarations declarations;
    private final Symbols symbols;
    private final Set<String> wanted = new HashSet<>();

    Members(Compilation compilation, Declarations declarations, Symbols symbols) {
        this.compilation = compilation;
        this.declarations = declarations;
        this.symbols = symbols;
    }

    void list(List<String> names) {
        for (String name : names) {
            wanted.add(stem(name.substring(name.lastIndexOf('.') + 1)));
            if (name.contains(".")) {
                symbols.types.of(compilation.elements.getTypeElement(name));
            }
        }
        for (TypeTable.Entry entry : List.copyOf(symbols.types.entries)) {
            boolean inSource = declarations.classes.containsKey(entry.element());
            if (entry.element() != null && ((inSource && wanted.contains("*")) || isWanted(entry, new HashSet<>()))) {
                entry.json().put("members", membersOf(entry.element()));
            }
        }
    }

    private static String stem(String name) {
        return PREFIX.matcher(name).replaceFirst("");
    }

    private boolean isWanted(TypeTable.Entry entry, Set<Integer> seen) {
        return wanted.contains(stem(entry.name())) ||
            entry.parents().stream().anyMatch(
                parent -> seen.add(parent) && isWanted(symbols.types.entries.get(parent), seen));
    }

    private List<Json> membersOf(TypeElement type) {
        List<Json> members = new ArrayList<>();
        for (Element member : compilation.elements.getAllMembers(type)) {
            if (!(member instanceof ExecutableElement method) || Compilation.name(method).equals("<clinit>")) {
                continue;
            }
            boolean inherited = method.getEnclosingElement() != type &&
                                compilation.ancestors(type).contains(method.getEnclosingElement());
            ExecutableType signature =
                (ExecutableType)(inherited ? compilation.types.asMemberOf((DeclaredType)type.asType(), method)
                                           : method.asType());
            List<String> parameters = new ArrayList<>();
            for (TypeMirror parameter : signature.getParameterTypes()) {
                parameters.add(spell(parameter, method.getParameters().get(parameters.size())));
            }
            members.add(new Json()
                            .put("method", symbols.method(method))
                            .put("result", spell(signature.getReturnType(), method))
                            .put("parameters", parameters)
                            .put("names", method.getParameters().stream().map(Compilation::name).toList()));
        }
        return members;
    }

    private String spell(TypeMirror type, Element declaration) {
        String text = spell(type);
        Object written = declarations.writtenType(declaration);
        return text.contains("<any>") && written != null ? QUALIFIERS.matcher(written.toString()).replaceAll("") : text;
    }

    /** By simple names and without blanks. A type variable is a `#` and its bound. */
    private String spell(TypeMirror type) {
        switch (type.getKind()) {
            case ARRAY:
                return spell(((ArrayType)type).getComponentType()) + "[]";
            case TYPEVAR:
                TypeElement bound = compilation.classOf(type);
                return "#" + (bound == null ? "Object" : Compilation.name(bound));
            case WILDCARD:
                WildcardType wildcard = (WildcardType)type;
                return "?" + (wildcard.getExtendsBound() == null ? "" : "extends" + spell(wildcard.getExtendsBound())) +
                    (wildcard.getSuperBound() == null ? "" : "super" + spell(wildcard.getSuperBound()));
            case DECLARED:
            case ERROR:
                DeclaredType declared = (DeclaredType)type;
                String arguments =
                    declared.getTypeArguments().stream().map(this::spell).collect(Collectors.joining(","));
                return Compilation.name(declared.asElement()) + (arguments.isEmpty() ? "" : "<" + arguments + ">");
            default:
                return type.getKind().name().toLowerCase(Locale.ROOT);
        }
    }
}
