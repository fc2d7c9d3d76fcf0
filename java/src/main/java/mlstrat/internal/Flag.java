package mlstrat.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** On a property's getter, makes it a command-line option too. Its tip text is the help. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Flag {
  /** The option's name, without the dash. */
  String value();

  /** Whether the option is written out even at its default. */
  boolean always() default false;
}
