/** What the StatefulSet, its claims, its Services and our finalizers should look like now. */
@NullMarked
package io.steadyset.dependent;

import org.jspecify.annotations.NullMarked;
