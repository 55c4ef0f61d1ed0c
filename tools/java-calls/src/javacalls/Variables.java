package javacalls;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Where one method keeps its variables and its `this`, and those of the code around it. */
final class Variables {
    /** The latest value of a variable, which holds only until paths join. */
    private record Latest(int register, int stretch) {
    }

    /** For a lambda, grows with each outer variable that it uses. An enclosing object stands as its class. */
    final List<Element> captures;
    final TypeElement owner;
    private final Map<Element, Integer> homes = new HashMap<>();
    private final Map<Element, Latest> latest = new HashMap<>();
    private final Bodies context;
    private final Graph graph;
    private final boolean inLambda;

    Variables(Bodies context, Graph graph, TypeElement owner, boolean inLambda) {
        this.context = context;
        this.graph = graph;
        this.owner = owner;
        this.inLambda = inLambda;
        captures = inLambda ? new ArrayList<>() : context.declarations.captures(owner);
        if (!inLambda) {
            homes.put(owner, 0);
        }
    }

    /** A value of which only the type is known. */
    int unknown(int type) {
        int to = graph.register();
        graph.add("unknown").put("to", to).put("type", type);
        return to;
    }

    void copy(int from, int to) {
        graph.add("copy").put("from", from).put("to", to);
    }

    /** Declares a variable that has no value yet. Its home register gathers all the values that it ever has. */
    void declare(Element variable) {
        homes.put(variable, graph.register());
    }

    int assign(Element variable, int from) {
        if (variable == null || context.compilation.isInert(variable.asType())) {
            return Graph.INERT;
        }
        int to = graph.register();
        graph.add("copy")
            .put("from", from)
            .put("to", to)
            .put("name", variable.getSimpleName())
            .put("type", context.symbols.types.declared(variable));
        if (context.declarations.isReassigned(variable)) {
            copy(to, homes.computeIfAbsent(variable, key -> graph.register()));
            latest.put(variable, new Latest(to, graph.stretch()));
        } else {
            homes.put(variable, to);
        }
        return to;
    }

    int read(Element variable) {
        if (context.compilation.isInert(variable.asType())) {
            return Graph.INERT;
        }
        Latest value = latest.get(variable);
        if (value != null && value.stretch() == graph.stretch()) {
            return value.register();
        }
        if (homes.containsKey(variable)) {
            return homes.get(variable);
        }
        if (inLambda && !captures.contains(variable)) {
            captures.add(variable);
        }
        int to = graph.register();
        graph.add("captured")
            .put("to", to)
            .put("index", captures.indexOf(variable))
            .put("name", variable instanceof TypeElement ? "" : variable.getSimpleName())
            .put("type", context.symbols.types.declared(variable));
        return to;
    }

    /** The classes whose `this` can be named here, innermost first. */
    List<TypeElement> enclosingClasses() {
        List<TypeElement> classes = new ArrayList<>();
        for (Element around = owner; around != null; around = around.getEnclosingElement()) {
            if (around instanceof TypeElement type) {
                classes.add(type);
            }
        }
        return classes;
    }

    /** The enclosing class that has a member which is named without a receiver. */
    TypeElement classWith(Element member) {
        Element declarer = member.getEnclosingElement();
        boolean isPrivate = member.getModifiers().contains(Modifier.PRIVATE);
        return enclosingClasses()
            .stream()
            .filter(type -> isPrivate ? type == declarer : context.compilation.ancestors(type).contains(declarer))
            .findFirst()
            .orElse(owner);
    }
}
