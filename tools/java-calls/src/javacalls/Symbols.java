package javacalls;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The tables of classes, methods and fields, to which the graphs refer by number. */
final class Symbols {
    final TypeTable types;
    final Registrations registrations;
    private final List<Json> methods = new ArrayList<>();
    private final List<Json> fields = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final Map<Integer, List<Json>> originsOfField = new HashMap<>();
    private final Compilation compilation;
    private final Declarations declarations;

    Symbols(Compilation compilation, Declarations declarations) {
        this.compilation = compilation;
        this.declarations = declarations;
        types = new TypeTable(compilation, declarations);
        registrations = new Registrations(compilation, declarations, this);
    }

    Json describe(List<String> wanted) {
        for (Declarations.Write write : declarations.writes) {
            compilation.enter(write.unit());
            if (!compilation.isInert(write.field().asType())) {
                addStored(write.field(), Compilation.bare(write.value()));
            }
        }
        types.of(compilation.elements.getTypeElement("java.lang.RuntimeException"));
        types.of(compilation.elements.getTypeElement("java.lang.Error"));
        new Members(compilation, declarations, this).list(wanted);
        return new Json()
            .put("types", types.entries.stream().map(TypeTable.Entry::json).toList())
            .put("methods", methods)
            .put("fields", fields)
            .put("registrations", registrations.describe());
    }

    Json recordOf(int method) {
        return methods.get(method);
    }

    /** A lambda, a method reference or a class's static initialiser, known by its tree. `Bodies` fills the record. */
    int synthetic(Tree tree) {
        return numbers.computeIfAbsent(tree, key -> {
            methods.add(new Json());
            return methods.size() - 1;
        });
    }

    int method(ExecutableElement method) {
        Integer known = numbers.get(method);
        if (known != null) {
            return known;
        }
        int number = methods.size();
        Json json = new Json();
        numbers.put(method, number);
        methods.add(json);
        TypeElement owner = (TypeElement)method.getEnclosingElement();
        json.put("name", method.getSimpleName())
            .put("owner", types.of(owner))
            .put("parameters", method.getParameters().stream().map(types::declared).toList())
            .put("result", types.declared(method))
            .flag("static", Compilation.isStatic(method))
            .flag("private", method.getModifiers().contains(Modifier.PRIVATE))
            .flag("abstract", method.getModifiers().contains(Modifier.ABSTRACT))
            .flag("varargs", method.isVarArgs());
        if (declarations.classes.containsKey(owner)) {
            json.put("overrides", overridden(method, owner));
        } else {
            json.put("throws", checkedExceptions(method)).put("elements", elementTypes(method));
        }
        return number;
    }

    /** Without type variables, which only a call settles. */
    private List<Integer> checkedExceptions(ExecutableElement method) {
        return method.getThrownTypes()
            .stream()
            .filter(type -> type.getKind() != TypeKind.TYPEVAR && compilation.isChecked(type))
            .map(types::of)
            .toList();
    }

    private List<Integer> overridden(ExecutableElement method, TypeElement owner) {
        List<Integer> found = new ArrayList<>();
        for (TypeElement ancestor : compilation.ancestors(owner)) {
            for (ExecutableElement other : compilation.methods(ancestor, Compilation.name(method))) {
                if (ancestor != owner && compilation.elements.overrides(method, other, owner) &&
                    !differInMissingType(method, other)) {
                    found.add(method(other));
                }
            }
        }
        return found;
    }

    /** To javac, a missing type is the same as any other. A type variable may indeed stand for it. */
    private static boolean differInMissingType(ExecutableElement method, ExecutableElement other) {
        for (int index = 0; index < method.getParameters().size(); ++index) {
            TypeMirror own = method.getParameters().get(index).asType();
            TypeMirror inherited = other.getParameters().get(index).asType();
            if (inherited.getKind() != TypeKind.TYPEVAR &&
                Compilation.isMissing(own) != Compilation.isMissing(inherited)) {
                return true;
            }
        }
        return false;
    }

    /** The element types of the collections that a method takes, as the `Callable` of `invokeAll`. */
    List<Integer> elementTypes(ExecutableElement method) {
        List<Integer> found = new ArrayList<>();
        for (VariableElement parameter : method.getParameters()) {
            TypeMirror type = parameter.asType();
            if (type.getKind() == TypeKind.DECLARED &&
                compilation.inherits(compilation.classOf(type), "java.lang.Iterable")) {
                for (TypeMirror argument : ((DeclaredType)type).getTypeArguments()) {
                    TypeElement element = compilation.classOf(argument);
                    if (element != null && element.getKind().isInterface()) {
                        found.add(types.of(element));
                    }
                }
            }
        }
        return found;
    }

    int field(VariableElement field) {
        Integer known = numbers.get(field);
        if (known != null) {
            return known;
        }
        List<Json> origins = new ArrayList<>();
        boolean closed =
            field.getModifiers().contains(Modifier.FINAL) || field.getModifiers().contains(Modifier.PRIVATE);
        numbers.put(field, fields.size());
        originsOfField.put(fields.size(), origins);
        fields.add(new Json()
                       .put("name", field.getSimpleName())
                       .put("owner", types.of((TypeElement)field.getEnclosingElement()))
                       .put("type", types.declared(field))
                       .put("origins", origins)
                       .flag("static", Compilation.isStatic(field))
                       .flag("closed", closed));
        return fields.size() - 1;
    }

    /** Says that a field may get the value of a variable, which matters if that is a constructor's parameter. */
    void addOrigin(VariableElement field, Element variable) {
        Json origin = new Json();
        if (variable instanceof VariableElement other && other.getKind().isField() &&
            !Compilation.name(other).equals("this")) {
            origin.put("field", field(other));
        } else if (variable != null && variable.getEnclosingElement() instanceof ExecutableElement constructor &&
                   constructor.getKind() == ElementKind.CONSTRUCTOR && constructor.getParameters().contains(variable) &&
                   !constructor.isVarArgs() && !declarations.isReassigned(variable)) {
            origin.put("constructor", method(constructor))
                .put("parameter", constructor.getParameters().indexOf(variable));
        }
        originsOfField.get(field(field)).add(origin);
    }

    private void addStored(VariableElement field, ExpressionTree value) {
        boolean isLambda = value instanceof LambdaExpressionTree || value instanceof MemberReferenceTree;
        if (isLambda && numbers.containsKey(value)) {
            originsOfField.get(field(field)).add(new Json().put("lambda", synthetic(value)));
        } else if (value instanceof NewClassTree creation) {
            originsOfField.get(field(field)).add(new Json().put("made", created(creation)));
        } else if (value instanceof MethodInvocationTree call && checksForNull(call)) {
            addStored(field, Compilation.bare(call.getArguments().get(0)));
        } else if (value.getKind() != Tree.Kind.NULL_LITERAL) {
            addOrigin(field, value instanceof MethodInvocationTree ? null : compilation.element(value));
        }
    }

    private boolean checksForNull(MethodInvocationTree call) {
        return Compilation.lastName(call.getMethodSelect()).equals("requireNonNull") &&
            compilation.element(call) instanceof ExecutableElement method &&
            method.getEnclosingElement().toString().equals("java.util.Objects");
    }

    /** The class of an expression, or that a name stands for. `tree` may be null. */
    int typeOf(ExpressionTree tree) {
        if (tree == null) {
            return TypeTable.UNKNOWN;
        }
        if (compilation.isTypeName(tree)) {
            return types.written(tree);
        }
        int type = types.of(compilation.type(tree));
        Element element = compilation.element(Compilation.bare(tree));
        return type == TypeTable.UNKNOWN && element != null && !(element instanceof TypeElement)
            ? types.declared(element)
            : type;
    }

    /** The class of the object that an expression makes. */
    int created(NewClassTree tree) {
        return tree.getClassBody() != null && compilation.element(tree.getClassBody()) instanceof TypeElement anonymous
            ? types.of(anonymous)
            : types.written(tree.getIdentifier());
    }
}
