package mlstrat;

import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weka.core.Option;
import weka.core.OptionHandler;

/** What a program can use of a public class, as one line for each thing. */
public final class Surface {
  private Surface() {}

  /** Prints the lines of the named classes, to pin the release that is on the class path. */
  public static void main(String[] classes) throws Exception {
    for (String name : classes) {
      of(Class.forName(name)).forEach(System.out::println);
    }
  }

  static Set<String> of(Class<?> type) throws Exception {
    Set<String> facts = new TreeSet<>();
    if (Modifier.isPublic(type.getModifiers())) {
      facts.add("is public");
    }
    if (!Modifier.isFinal(type.getModifiers())) {
      facts.add("can be extended");
    }
    ancestors(type).forEach(ancestor -> facts.add("is a " + ancestor.getName()));
    Arrays.stream(type.getConstructors()).forEach(c -> facts.add("new" + signature(c)));
    for (Method method : type.getMethods()) {
      if (isOurs(method)) {
        String kind = Modifier.isStatic(method.getModifiers()) ? "static " : "method ";
        String result = method.getReturnType().getTypeName();
        facts.add(kind + result + " " + method.getName() + signature(method));
      }
    }
    if (OptionHandler.class.isAssignableFrom(type) && type.getConstructors().length > 0) {
      OptionHandler component = (OptionHandler) type.getConstructor().newInstance();
      for (Option option : Collections.list(component.listOptions())) {
        facts.add("option -" + option.name() + " takes " + option.numArguments());
      }
      for (PropertyDescriptor property : Introspector.getBeanInfo(type).getPropertyDescriptors()) {
        Method getter = property.getReadMethod();
        if (property.getWriteMethod() != null && getter != null && isOurs(getter)) {
          Object usual = getter.invoke(component);
          if (!(usual instanceof String[])) {
            facts.add("property " + property.getName() + " is '" + usual + "' by default");
          }
        }
      }
    }
    return facts.stream()
        .map(fact -> type.getName() + " " + fact)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Stream<Class<?>> ancestors(Class<?> type) {
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .flatMap(parent -> Stream.concat(Stream.of(parent), ancestors(parent)));
  }

  private static boolean isOurs(Method method) {
    return method.getDeclaringClass().getProtectionDomain().getCodeSource()
        == SplitException.class.getProtectionDomain().getCodeSource();
  }

  private static String signature(Executable member) {
    List<Class<?>> thrown = List.of(member.getExceptionTypes());
    return Arrays.stream(member.getParameterTypes())
            .map(Class::getTypeName)
            .collect(Collectors.joining(", ", "(", ")"))
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }
}
