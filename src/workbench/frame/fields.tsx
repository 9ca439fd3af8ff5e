/**
 * The page's fields. Preact writes a `value` back at every render, so a reply that came while one typed would undo
 * the typing. These write it only when it changes.
 */
import type { ComponentProps, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

type Props<Tag extends 'input' | 'select'> = Omit<ComponentProps<Tag>, 'value' | 'ref'> & { value: string };

function useValue<E extends { value: string }>(value: string): RefObject<E | null> {
  const field = useRef<E>(null);
  useLayoutEffect(() => {
    if (field.current && field.current.value !== value) field.current.value = value;
  }, [value]);
  return field;
}

export function Input({ value, ...props }: Props<'input'> & { list?: string }): VNode {
  return <input spellcheck={false} {...(props as object)} ref={useValue<HTMLInputElement>(value)} />;
}

export function Select({ value, ...props }: Props<'select'>): VNode {
  return <select {...(props as object)} ref={useValue<HTMLSelectElement>(value)} />;
}
