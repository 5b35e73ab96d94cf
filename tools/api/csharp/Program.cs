// Prints a line for each public type and member of the binding.
using System;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

foreach (Type type in typeof(Baton.Room).Assembly.GetExportedTypes().Where(type => !type.Name.StartsWith('<'))) // the compiler's own
{
    string kind = type.IsEnum ? "enum of " + Name(type.GetEnumUnderlyingType())
        : type.IsValueType ? "struct"
        : type.IsInterface ? "interface"
        : "class : " + Name(type.BaseType);
    Console.WriteLine($"{Name(type)} is {kind}");
    if (!type.IsEnum)
        foreach (Type contract in type.GetInterfaces()) Console.WriteLine($"{Name(type)} is {Name(contract)}");

    // Properties and operators are listed as the methods that they are.
    foreach (MemberInfo member in type.GetMembers(Declared))
    {
        string rest = member switch
        {
            FieldInfo f when f.IsLiteral => " = " + f.GetRawConstantValue(),
            FieldInfo f when !f.IsSpecialName => $" {(f.IsStatic ? "static " : "")}{(f.IsInitOnly ? "readonly " : "")}{Name(f.FieldType)}",
            MethodInfo m => $"{Parameters(m)} {(m.IsStatic ? "static " : "")}{Name(m.ReturnType)}",
            ConstructorInfo c => Parameters(c),
            _ => null,
        };
        if (rest != null) Console.WriteLine($"{Name(type)}.{member.Name}{rest}");
    }
}

static string Parameters(MethodBase method) => "(" + string.Join(", ", method.GetParameters().Select(p =>
    $"{(p.IsOut ? "out " : p.IsIn ? "in " : "")}{Name(p.ParameterType)} {p.Name}{(p.HasDefaultValue ? " = " + (p.DefaultValue ?? "default") : "")}")) + ")";

static string Name(Type type) => type.ToString().Replace("Baton.", "").Replace("System.", "");
