package mlstrat.internal;

import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Utils;

/**
 * A component's command-line options, read off its {@link Flag} properties. Weka's own annotations
 * would neither reset an absent option nor take a drop-down's choice by a name that is not listed.
 */
public final class Flags {
  private final Object defaults;
  private final Map<String, PropertyDescriptor> byFlag = new TreeMap<>();

  /** Takes a new component, whose values are the defaults. */
  public Flags(Object defaults) {
    this.defaults = defaults;
    try {
      for (var property : Introspector.getBeanInfo(defaults.getClass()).getPropertyDescriptors()) {
        Method getter = property.getReadMethod();
        if (getter != null && getter.isAnnotationPresent(Flag.class)) {
          byFlag.put(getter.getAnnotation(Flag.class).value(), property);
        }
      }
    } catch (IntrospectionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The help for these options, followed by the inherited ones. */
  public Enumeration<Option> describe(Enumeration<Option> inherited) {
    List<Option> options = new ArrayList<>();
    byFlag.forEach(
        (flag, property) -> {
          String help = "\t" + call(defaults, property.getName() + "TipText");
          if (property.getPropertyType() == boolean.class) {
            options.add(new Option(help, flag, 0, "-" + flag));
          } else {
            String usual = text(defaults, property);
            help += "\n\t(default: " + (usual.isEmpty() ? "none" : usual) + ")";
            options.add(new Option(help, flag, 1, "-" + flag + " <" + property.getName() + ">"));
          }
        });
    options.addAll(Collections.list(inherited));
    return Collections.enumeration(options);
  }

  /** Takes the options out of the array. Those that are absent get their defaults. */
  public void parse(Object component, String[] options) throws Exception {
    for (String flag : byFlag.keySet()) {
      PropertyDescriptor property = byFlag.get(flag);
      Class<?> type = property.getPropertyType();
      Object value;
      if (type == boolean.class) {
        value = Utils.getFlag(flag, options);
      } else {
        String text = Utils.getOption(flag, options);
        value = text.isEmpty() ? property.getReadMethod().invoke(defaults) : read(flag, text, type);
      }
      property.getWriteMethod().invoke(component, value);
    }
  }

  /** The options as {@link #parse} takes them, followed by the inherited ones. */
  public String[] format(Object component, String... inherited) {
    List<String> options = new ArrayList<>();
    byFlag.forEach(
        (flag, property) -> {
          String value = text(component, property);
          boolean always = property.getReadMethod().getAnnotation(Flag.class).always();
          if (always || !value.equals(text(defaults, property))) {
            options.add("-" + flag);
            if (property.getPropertyType() != boolean.class) {
              options.add(value);
            }
          }
        });
    options.addAll(List.of(inherited));
    return options.toArray(new String[0]);
  }

  private static Object read(String flag, String text, Class<?> type) {
    try {
      if (type == int.class) {
        return Integer.valueOf(text);
      } else if (type == long.class) {
        return Long.valueOf(text);
      } else if (type == double.class) {
        return Double.valueOf(text);
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is not a valid number for -" + flag, e);
    }
    if (type == File.class) {
      // The setter would take a folder to mean no file, as it must for the dialog.
      if (new File(text).isDirectory()) {
        throw new IllegalArgumentException("-" + flag + " takes a file, not the folder " + text);
      }
      return new File(text);
    }
    return type == SelectedTag.class ? Methods.select(text) : text;
  }

  private static String text(Object component, PropertyDescriptor property) {
    Object value = call(component, property.getReadMethod().getName());
    return value instanceof SelectedTag
        ? ((SelectedTag) value).getSelectedTag().getReadable()
        : value.toString();
  }

  private static Object call(Object component, String method) {
    try {
      return component.getClass().getMethod(method).invoke(component);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
