// Prints a line for each thing that a C# program may rely on.

using System;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

// The compiler names the types of fixed buffers itself.
foreach (var type in typeof(Sinew.World).Assembly.GetExportedTypes().Where(type => !type.Name.Contains("<")))
{
    var members = type.GetMembers(Declared).Select(Describe).Where(member => member != null).OrderBy(member => member, StringComparer.Ordinal);
    // A new member of an interface would break those who implement it, so an interface is one line.
    var facts = type.IsInterface ? new[] { $"interface {string.Join("; ", members)}" } : members.Append($"is {type.BaseType.Name}");
    foreach (var fact in facts.Concat(type.IsEnum ? Array.Empty<string>() : type.GetInterfaces().Select(it => $"is {Name(it)}")))
    {
        Console.WriteLine($"{type.FullName}: {fact}");
    }
}

static string Describe(MemberInfo member) => member switch
{
    FieldInfo { Name: "Version", IsLiteral: true } => "const Version",
    FieldInfo { IsLiteral: true } field => $"{field.Name} = {field.GetRawConstantValue()}",
    FieldInfo field => $"{(field.IsStatic ? "static " : "")}{(field.IsInitOnly ? "readonly " : "")}{Name(field.FieldType)} {field.Name}",
    MethodInfo method => $"{(method.IsStatic ? "static " : "")}{Name(method.ReturnType)} {method.Name}({Parameters(method)})",
    ConstructorInfo constructor => $"new({Parameters(constructor)})",
    // A property is its methods.
    _ => null,
};

// Callers may name parameters, and compile their defaults in.
static string Parameters(MethodBase method) => string.Join(", ", method.GetParameters().Select(it =>
    $"{(it.IsOut ? "out " : "")}{Name(it.ParameterType)} {it.Name}{(it.IsOptional ? $" = {it.RawDefaultValue ?? "default"}" : "")}"));

static string Name(Type type) =>
    type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>" : type.Name;
