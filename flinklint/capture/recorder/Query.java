import java.lang.reflect.*;
import java.util.*;

/** Follows paths through objects; flinklint/capture/query.py describes the steps. */
public class Query {
    private static final Map MEMBERS = new HashMap();
    private final Map identities = new IdentityHashMap();
    private final Map equalities = new HashMap();

    /** `fields` gives for each name a pair: the steps, and the fields of what they lead to. */
    public Map select(Object value, Map fields) throws Exception {
        Map selected = new LinkedHashMap();
        for (Object name : fields.keySet()) {
            List pair = (List) fields.get(name);
            selected.put(name, follow(value, (List) pair.get(0), (Map) pair.get(1)));
        }
        return selected;
    }

    private Object follow(Object value, List steps, Map fields) throws Exception {
        if (value instanceof Optional) {
            value = ((Optional) value).orElse(null);
        } else if (value instanceof Object[]) {
            value = Arrays.asList((Object[]) value);
        }
        String step = steps.isEmpty() ? "" : (String) steps.get(0);
        if (value == null) {
            return null;
        } else if (value instanceof Map && !step.startsWith("@")) {
            Map followed = new LinkedHashMap();
            for (Object key : ((Map) value).keySet()) {
                followed.put(key.toString(), follow(((Map) value).get(key), steps, fields));
            }
            return followed;
        } else if (value instanceof Collection && !step.startsWith("@")) {
            List followed = new ArrayList();
            for (Object item : (Collection) value) {
                followed.add(follow(item, steps, fields));
            }
            return followed;
        } else if (step.equals("?")) {
            try {
                return follow(value, steps.subList(1, steps.size()), fields);
            } catch (InvocationTargetException unreadable) {
                return null;
            }
        } else if (!steps.isEmpty()) {
            return follow(take(value, step), steps.subList(1, steps.size()), fields);
        } else if (fields != null) {
            return select(value, fields);
        } else if (value instanceof Number || value instanceof Boolean) {
            return value;
        }
        return value instanceof Enum ? ((Enum) value).name() : value.toString();
    }

    private Object take(Object value, String step) throws Exception {
        String argument = step.substring(step.indexOf(':') + 1);
        if (step.equals("@identity") || step.equals("@equality")) {
            Map numbers = step.equals("@identity") ? identities : equalities;
            numbers.putIfAbsent(value, Integer.valueOf(numbers.size()));
            return numbers.get(value);
        } else if (step.equals("@types")) {
            return supertypes(value.getClass(), new LinkedHashSet());
        } else if (step.equals("@keys")) {
            return ((Map) value).keySet();
        } else if (step.equals("@values")) {
            return ((Map) value).values();
        } else if (step.startsWith("@get:")) {
            return ((Map) value).get(argument);
        } else if (step.startsWith("@along:")) {
            List line = new ArrayList(Collections.singleton(value));
            for (int i = 0; i < line.size(); i++) {
                line.addAll(Arrays.asList((Object[]) member(line.get(i), argument)));
            }
            return line;
        } else if (step.startsWith("@new:")) {
            return wrapped(value, Class.forName(argument));
        }
        return member(value, step);
    }

    /** The first of `a|b` that exists: a public method, or else any field. */
    public Object member(Object value, String names) throws Exception {
        List key = Arrays.asList(new Object[] {value.getClass(), names});
        if (!MEMBERS.containsKey(key)) {
            MEMBERS.put(key, find(value.getClass(), names));
        }
        Object member = MEMBERS.get(key);
        if (member instanceof Method) {
            Method method = (Method) member;
            Object[] loader = {Thread.currentThread().getContextClassLoader()};
            return method.invoke(value, Arrays.copyOf(loader, method.getParameterCount()));
        }
        return member == null ? null : ((Field) member).get(value);
    }

    private static Object find(Class owner, String names) {
        for (String name : names.split("\\|")) {
            for (Method method : owner.getMethods()) {
                Class[] types = method.getParameterTypes();
                boolean callable =
                        types.length == 0 || (types.length == 1 && types[0] == ClassLoader.class);
                if (callable && method.getName().equals(name)) {
                    method.setAccessible(true);
                    return method;
                }
            }
            Field field = field(owner, name);
            if (field != null) {
                return field;
            }
        }
        return null;
    }

    public static Field field(Class owner, String name) {
        for (; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    private static Object wrapped(Object value, Class wrapper) throws Exception {
        Object[] arguments = {value, Thread.currentThread().getContextClassLoader()};
        for (Constructor constructor : wrapper.getConstructors()) {
            Class[] types = constructor.getParameterTypes();
            if (types.length > 0 && types[0].isInstance(value)) {
                return constructor.newInstance(Arrays.copyOf(arguments, types.length));
            }
        }
        throw new NoSuchMethodException(wrapper.getName());
    }

    private static Set supertypes(Class type, Set names) {
        if (type != null && !type.getName().startsWith("java.")) {
            names.add(type.getName().substring(type.getName().lastIndexOf('.') + 1));
            supertypes(type.getSuperclass(), names);
            for (Class implemented : type.getInterfaces()) {
                supertypes(implemented, names);
            }
        }
        return names;
    }
}
