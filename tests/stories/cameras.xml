<var name="who" value="Mina"/>
<var name="force" value="2"/>

<block id="scene">
  <camera priority="boss" maxHold="60" limitClock="Real">
    <shot mode="closeUp" follow="{who}" fov="{force * 20}"/>
    <say>Look.</say>
    <call block="quake"/>
    <camera><shot offset="0 1 -2" blend="1" curve="LINEAR"/></camera>
    <shot/>
  </camera>
  <camera if="false"><say>never</say></camera>
  <camera once="true"><goto block="end"/></camera>
</block>

<!-- Its caller holds the camera. -->
<block id="quake">
  <shake distance="0.1 0.1 0" angle="{force}"/>
  <wait seconds="1"/>
  <shake stop="true"/>
</block>

<block id="end"><say>Over.</say></block>
<block id="bad"><camera><shot fov="{force * 100}"/><say>Unseen.</say></camera></block>

<cameras>
  <blend to="closeUp" curve="cut"/>
  <priority name="boss" value="250"/>
  <mode name="closeUp" fov="35"/>
</cameras>
