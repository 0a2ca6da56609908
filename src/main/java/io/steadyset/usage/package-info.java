/** Polls the usage of claims, off the reconcile threads. */
@NullMarked
package io.steadyset.usage;

import org.jspecify.annotations.NullMarked;
