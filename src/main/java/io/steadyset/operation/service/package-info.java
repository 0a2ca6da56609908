/** Keeps a SteadySet's Services. */
@NullMarked
package io.steadyset.operation.service;

import org.jspecify.annotations.NullMarked;
