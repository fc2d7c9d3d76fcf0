package mlstrat.internal;

import java.beans.BeanInfo;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.MethodDescriptor;
import java.beans.SimpleBeanInfo;
import java.util.Arrays;
import mlstrat.SplitOptions;
import weka.core.OptionMetadata;

/**
 * Shows the {@link SplitOptions} in a component's dialog. Before Java 21, properties inherited from
 * an interface are overlooked. Java finds a subclass by its name, the component's plus BeanInfo.
 */
public abstract class SplitOptionsInfo extends SimpleBeanInfo {
  @Override
  public BeanInfo[] getAdditionalBeanInfo() {
    try {
      return new BeanInfo[] {
        Introspector.getBeanInfo(SplitOptions.class), Introspector.getBeanInfo(LabelTips.class)
      };
    } catch (IntrospectionException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Leaves out the setters whose {@code OptionMetadata} puts them first in the dialog. Weka would
   * print their help twice, once from there and once from their tip texts.
   */
  @Override
  public MethodDescriptor[] getMethodDescriptors() {
    try {
      Class<?> component = Class.forName(getClass().getName().replaceFirst("BeanInfo$", ""));
      return Arrays.stream(component.getMethods())
          .filter(method -> !method.isAnnotationPresent(OptionMetadata.class))
          .map(MethodDescriptor::new)
          .toArray(MethodDescriptor[]::new);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
