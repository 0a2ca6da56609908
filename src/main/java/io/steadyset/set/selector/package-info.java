/** Keeps the endpoints of Services while a selector changes. */
@NullMarked
package io.steadyset.set.selector;

import org.jspecify.annotations.NullMarked;
