// Prints the size of each of the binding's structs, the place of each field, and the name of each native call.
using System;
using System.Reflection;
using System.Runtime.InteropServices;

static class DumpLayouts
{
    const BindingFlags AnyAccess = BindingFlags.Public | BindingFlags.NonPublic;

    static int SizeOf(Type type) => Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static void Main()
    {
        foreach (Type type in Assembly.GetExecutingAssembly().GetTypes())
        {
            foreach (MethodInfo method in type.GetMethods(AnyAccess | BindingFlags.Static))
                if (method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))
                    Console.WriteLine($"{method.Name} {method.GetParameters().Length}");
            if (!type.IsValueType || !type.IsLayoutSequential)
                continue;
            Console.WriteLine($"{type.Name} {SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields(AnyAccess | BindingFlags.Instance))
            {
                IntPtr offset = Marshal.OffsetOf(type, field.Name);
                Console.WriteLine($"{type.Name}.{field.Name} {offset} {SizeOf(field.FieldType)}");
            }
        }
    }
}
