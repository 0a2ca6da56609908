/** The list of all operations, and what takes the steps that they decide on. */
@NullMarked
package io.steadyset.reconcile;

import org.jspecify.annotations.NullMarked;
