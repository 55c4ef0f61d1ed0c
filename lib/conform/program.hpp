#pragma once

#include "conform/sources.hpp"

#include <optional>
#include <string_view>

namespace partialmodel::java {

using TypeId = std::int32_t;
using MethodId = std::int32_t;
using FieldId = std::int32_t;
using Register = std::int32_t;

/// No such thing, or one that is not known.
inline constexpr std::int32_t none = -1;
/// In place of a register: a string or a number, and `null`.
inline constexpr Register inertRegister = -1;
inline constexpr Register nullRegister = -2;

inline constexpr std::string_view constructorName = "<init>";

/// A method as a member of some class. Types go by simple names, without blanks. `#Bound` is a type variable.
struct Member {
    MethodId method = none;
    std::string result;
    std::vector<std::string> parameters;
    std::vector<std::string> parameterNames;
};

/// A class or an interface: in the source, in a library, or missing and known only by its name.
struct Type {
    /// Empty if it is anonymous.
    std::string name;
    std::string qualified;
    std::vector<TypeId> parents;
    bool inSource = false;
    bool isMissing = false;
    bool isInterface = false;
    bool isAbstract = false;
    bool isTopLevel = false;
    /// Whether the program makes a `java.lang.reflect.Proxy` of this interface.
    bool hasProxy = false;
    Place at;
    /// Those that it declares. Of a library's, only those that the source uses.
    std::vector<MethodId> methods;
    /// Declared and inherited; listed only for the classes that were asked for.
    std::vector<Member> members;
};

/// Also a constructor, a static initialiser, a lambda or a method reference.
struct Method {
    std::string name;
    TypeId owner = none;
    /// An array stands as its elements' type.
    std::vector<TypeId> parameters;
    TypeId result = none;
    /// Its declared checked exceptions.
    std::vector<TypeId> throws;
    std::vector<MethodId> overrides;
    /// The interfaces of which a library's method takes whole collections.
    std::vector<TypeId> elements;
    /// A lambda's interface.
    TypeId implements = none;
    bool isStatic = false;
    bool isPrivate = false;
    bool isAbstract = false;
    bool isVarargs = false;
    bool hasOverrideAnnotation = false;
    /// A lambda that is given straight to a thread or an executor.
    bool isDetached = false;
    Place at;
    /// Its graph as the helper wrote it, or empty if the source has no body for it.
    std::string_view graph;

    bool isLambda() const { return name == "<lambda>"; }
    bool isInitialiser() const { return name == "<clinit>"; }
    bool hasBody() const { return !graph.empty(); }
};

struct Field {
    /// Something that is assigned to the field. At most one kind is given, and none if nothing is known of it.
    struct Origin {
        MethodId lambda = none;
        TypeId made = none;
        FieldId field = none;
        MethodId constructor = none;
        std::size_t parameter = 0;
    };
    std::string name;
    TypeId owner = none;
    TypeId type = none;
    bool isStatic = false;
    /// Final or private.
    bool isClosed = false;
    std::vector<Origin> origins;
};

/// Somewhere the program gives a lambda, or else an object of `type`, to a library that may keep it.
struct Registration {
    /// The class that then holds it.
    TypeId holder = none;
    MethodId lambda = none;
    TypeId type = none;
    bool isExact = false;
    /// The type of the library's parameter.
    TypeId takenAs = none;
};

enum class OpKind : std::uint8_t {
    Skip,
    /// The head of a loop without a condition.
    Forever,
    Synchronized,
    /// `to` gets some value of `type`, such as an element of the array `from`.
    Unknown,
    /// `to` gets `from`, as the variable `name` of `type` if those are given. Or field `index` gets it.
    Copy,
    /// `to` gets what the lambda or object in register 0 captured at `index`.
    Captured,
    /// `to` gets field `index` of `from`, or the undeclared field `name`.
    Field,
    Lambda,
    Call,
    /// The method will return `from`.
    Result,
    Exit,
    Throw,
    /// Throws the exception that is being handled at depth `index`.
    Rethrow,
    /// Takes the exceptions of `types`, or all if there are none. The others go to its `handler`.
    Catch,
};

enum class Dispatch : std::uint8_t { Virtual, Exact, Static, New };

struct Op {
    OpKind kind = OpKind::Skip;
    std::vector<std::int32_t> next;
    /// The `Catch` that first sees an exception from here, and how many exceptions are being handled.
    std::int32_t handler = none;
    std::size_t depth = 0;
    Place at;
    std::string name;
    /// The spelling of a call or an array's element whose arguments are all constants. Otherwise empty.
    std::string key;
    /// "true" or "false", for a call that the code branches on and that has that result on this path.
    std::string outcome;
    Register from = inertRegister;
    Register to = inertRegister;
    std::int32_t index = none;
    /// For a call, the receiver's declared type.
    TypeId type = none;
    /// For a call, the exceptions that it may throw besides those that its method declares.
    std::vector<TypeId> types;
    /// A call without one goes by its name and, unless `anyArity`, its number of arguments.
    MethodId method = none;
    Dispatch dispatch = Dispatch::Virtual;
    std::vector<Register> arguments;
    std::vector<Register> captures;
    /// The classes of the elements and record components that a library may print, hash or compare in this call.
    std::vector<TypeId> parts;
    TypeId result = none;
    bool anyArity = false;
    /// What is thrown has `type` itself, and no subclass.
    bool isExact = false;
};

/// A method's control flow, from operation 0. Register 0 holds the receiver, and the arguments follow.
struct Body {
    std::size_t parameters = 0;
    std::size_t registers = 0;
    std::vector<Op> ops;
};

/// What javac makes of the user's code.
class Program {
public:
    /// A file that was left out, wholly or in part.
    struct Fault {
        Place at;
        std::string message;
        bool isSyntax = false;
    };

    /// Lists the members of the classes that have or implement a `wanted` or a bound name. A "*" is every class of
    /// the source.
    Program(const JavaCode& code, std::vector<std::string> wanted, const std::filesystem::path& helper,
            const Budget& budget);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    /// For all the work on this program.
    const Budget& budget() const { return budget_; }
    /// Read when it is first asked for, since most of a large program is on no thread's path.
    const Body& body(MethodId method) const;
    Position position(Place place) const { return sources_.position(place); }
    /// Such as `Printer.get`.
    std::string nameOf(MethodId method) const;

    std::vector<Type> types;
    std::vector<Method> methods;
    std::vector<Field> fields;
    std::vector<Registration> registrations;
    std::vector<Fault> faults;
    std::vector<Diagnostic> warnings;

private:
    void readAnswer();

    const Budget& budget_;
    Sources sources_;
    std::string answer_;
    mutable std::vector<std::optional<Body>> bodies_;
};

} // namespace partialmodel::java
