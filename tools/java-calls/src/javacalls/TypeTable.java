package javacalls;

import com.sun.source.tree.AnnotatedTypeTree;
import com.sun.source.tree.ArrayTypeTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Numbers the classes, whether they are in the source, in a library, or missing and known only by a name. */
final class TypeTable {
    /** Stands for a type of which not even the name is known. */
    static final int UNKNOWN = -1;

    /** `element` is null for a missing class. */
    record Entry(TypeElement element, String name, Set<Integer> parents, Json json) {
    }

    final List<Entry> entries = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final Compilation compilation;
    private final Declarations declarations;

    TypeTable(Compilation compilation, Declarations declarations) {
        this.compilation = compilation;
        this.declarations = declarations;
    }

    int of(TypeElement type) {
        if (type == null) {
            return UNKNOWN;
        }
        Integer known = numbers.get(type);
        if (known != null) {
            return known;
        }
        int number = add(type, type, Compilation.name(type));
        Entry entry = entries.get(number);
        boolean isInterface = type.getKind().isInterface();
        entry.json()
            .put("qualified", type.getQualifiedName())
            .flag("interface", isInterface)
            .flag("abstract", isInterface || type.getModifiers().contains(Modifier.ABSTRACT));
        for (TypeMirror parent : compilation.types.directSupertypes(type.asType())) {
            entry.parents().add(of(parent));
        }
        if (declarations.classes.containsKey(type)) {
            ClassTree tree = declarations.classes.get(type).tree();
            entry.json()
                .flag("source", true)
                .flag("topLevel", type.getEnclosingElement().getKind() == ElementKind.PACKAGE);
            entry.parents().add(written(tree.getExtendsClause()));
            tree.getImplementsClause().forEach(parent -> entry.parents().add(written(parent)));
        }
        entry.parents().remove(UNKNOWN);
        return number;
    }

    int of(TypeMirror type) {
        return of(compilation.classOf(type));
    }

    /** Null if the class is missing or not known. */
    TypeElement elementOf(int type) {
        return type == UNKNOWN ? null : entries.get(type).element();
    }

    /** The type that the source spells. It is the only place where javac keeps the name of every missing class. */
    int written(Tree tree) {
        Tree named = head(tree);
        if (named == null) {
            return UNKNOWN;
        }
        TypeMirror type = compilation.type(named);
        String name = Compilation.lastName(named);
        if (!Compilation.isMissing(type) || name.isEmpty() || !Character.isJavaIdentifierStart(name.charAt(0))) {
            return of(type);
        }
        Integer known = numbers.get(name);
        return known != null ? known : add(name, null, name);
    }

    /** The type of a variable, or of a method's result. */
    int declared(Element element) {
        int type = of(element instanceof ExecutableElement method ? method.getReturnType() : element.asType());
        return type != UNKNOWN ? type : written(declarations.writtenType(element));
    }

    /** A written type without its annotations, type arguments and array brackets. */
    static Tree head(Tree tree) {
        if (tree instanceof ParameterizedTypeTree generic) {
            return head(generic.getType());
        }
        if (tree instanceof AnnotatedTypeTree annotated) {
            return head(annotated.getUnderlyingType());
        }
        return tree instanceof ArrayTypeTree array ? head(array.getType()) : tree;
    }

    private int add(Object key, TypeElement element, String name) {
        Set<Integer> parents = new LinkedHashSet<>();
        Json json = new Json().put("name", name).put("parents", parents).flag("missing", element == null);
        numbers.put(key, entries.size());
        entries.add(new Entry(element, name, parents, json));
        return entries.size() - 1;
    }
}
